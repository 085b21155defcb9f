import gzip

import pytest
from conftest import tags_of, write

from graphcat import Columns
from graphcat.errors import InputError
from graphcat.files.file import File
from graphcat.taxonomy.reading import read_taxonomy

GERMAN = "Die Tür schließt nicht, und für die Rückgabe müsste ich zwölf Euro zahlen."
RUSSIAN = "Дверь не закрывается, а за возврат просят двенадцать рублей."
MIXED = "id,text\n1,Die Tür klemmt\n2,Viele Grüße\n".encode() + "3,Der Bügel\n".encode("cp1252")
TOO_SHORT = pytest.mark.xfail(strict=True, reason="chardet takes so few bytes for Windows-1250")


def both_ways(content, name="a.csv", encoding=None):
    file = File.at(write(name, content), encoding)
    assert "".join(file.lines()).strip() == file.text()
    return file.text()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, e) for e in ("cp1252", "mac-roman", "utf-8-sig", "utf-16", "utf-16-le")),
        *((RUSSIAN, e) for e in ("cp1251", "koi8-r", "cp866", "utf-32")),
        ("Drzwi się nie zamykają, a za zwrot muszę zapłacić dwanaście złotych.", "cp1250"),
        ("Kapı kapanmıyor ve iade için on iki lira ödemem gerektiğini söylediler.", "cp1254"),
        ("Η πόρτα δεν κλείνει και πρέπει να πληρώσω για την επιστροφή.", "cp1253"),
        ("门关不上，退货还要我付十二元的运费。", "gbk"),
        ("門關不上，退貨還要我付十二元的運費。", "big5"),
        ("ドアが閉まらないので、返品をお願いします。", "shift-jis"),
        ("문이 닫히지 않아서 반품을 요청합니다.", "cp949"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_a_table_is_read_as_it_was_written(text, encoding):
    table = f'id,text\n1,"{text}"'
    assert both_ways(table.encode(encoding)) == table


@pytest.mark.parametrize(
    "text",
    [
        *("Café", "£20 refund", "It’s “ok”", "Straße", "Città", "Öl"),
        *(pytest.param(text, marks=TOO_SHORT) for text in ("naïve résumé", "½ cup")),
    ],
)
def test_a_few_words_in_windows_1252_are_read(text):
    assert both_ways(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "text", ["é", "+ADw-tea+AD4-", "~{<:Ky~}", "GIF89a is für images", '<meta charset="koi8-r">é']
)
def test_utf8_is_never_taken_for_something_else(text):
    assert both_ways(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_the_encoding_may_first_show_megabytes_in(encoding):
    table = "1,The door does not close.\n" * 200_000 + f"2,{RUSSIAN}"
    assert both_ways(gzip.compress(table.encode(encoding), 1), "a.csv.gz") == table


@pytest.mark.parametrize("read", [File.text, lambda file: list(file.lines())])
def test_a_stray_byte_in_utf8_is_named_by_its_line(read):
    with pytest.raises(InputError, match=r"line 4: this line is not utf-8.*--encoding utf-8"):
        read(File.at(write("a.csv", MIXED)))


def test_naming_the_encoding_gives_up_only_the_stray_byte():
    assert both_ways(MIXED, encoding="UTF8").endswith("Viele Grüße\n3,Der B\ufffdgel")


def test_a_named_encoding_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="line 1: this is not utf-8"):
        both_ways(RUSSIAN.encode("cp1251"), encoding="utf-8")


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match=f"Unknown encoding '{name}'"):
        File.at(write("a.txt", "tea"), name)


def test_xml_is_read_in_the_encoding_that_it_declares():
    xml = '<?xml version="1.0" encoding="ISO-8859-13"?><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#"><s:Concept r:about="a:1"><s:prefLabel>Sąskaitos</s:prefLabel></s:Concept></r:RDF>'
    assert read_taxonomy(write("t.rdf", xml.encode("iso8859-13")))["a:1"].name == "Sąskaitos"


def test_the_named_encoding_holds_for_taxonomies_documents_and_labels(ws):
    old = Columns(encoding="iso8859-16")
    ws.add_taxonomy(write("t.txt", "Plăți\nUși\n".encode("iso8859-16")), encoding="iso8859-16")
    ws.ingest(write("a.csv", "id,text\nș,Ușa\n".encode("iso8859-16")), columns=old)
    ws.correct_from(write("c.csv", "id,labels\nș,Uși\n".encode("iso8859-16")), columns=old)
    assert tags_of(ws) == {"ș": ["Uși"]}


def test_run_leaves_a_utf8_taxonomy_out_of_the_named_encoding(ws):
    table = write("a.csv", f'id,text\n1,"{RUSSIAN}"\n'.encode("cp1251"))
    ws.run(
        write("t.txt", "Дверь\nОкно\n"), table, columns=Columns(encoding="cp1251"), method="flat"
    )
    assert {category["path"] for category in ws.categories()} == {"Дверь", "Окно"}


def test_a_euro_sign_is_read_far_below_many_other_accents():
    table = "1,Le déjeuner à l'hôtel était très décevant.\n" * 6000 + "2,5 € d’avance"
    assert both_ways(table.encode("cp1252")) == table

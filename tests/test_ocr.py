from pathlib import Path

import pytest
from conftest import write
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont
from test_document_readers import read, rows

from graphcat import extras, limits
from graphcat.documents import ocr

KETTLE = "The kettle went back two weeks ago, with no refund."
ROOF = "The committee agreed to mend the roof before winter."


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, folder):
    monkeypatch.setenv("GRAPHCAT_CACHE", str(folder / "cache"))


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(extras._MODULES, "ocr", "not_installed")


def picture(text, mode="L", ground="white"):
    page = Image.new(mode, (730, 200), ground)
    ImageDraw.Draw(page).text((20, 80), text, "black", ImageFont.load_default(26))
    return page


def pdf(*pages):
    """Each picture becomes a page with a scanner's stamp."""
    document = FPDF()
    document.set_font("Helvetica")
    for number, page in enumerate(pages):
        document.add_page(format=(180, 60))
        if isinstance(page, str):
            document.text(10, 20, page)
        else:
            document.image(page, 0, 0, 180)
            document.text(10, 55, f"Scanned with a phone {number}")
    document.output("a.pdf")
    return "a.pdf"


def test_scanned_pages_are_read_among_the_others_and_only_once(monkeypatch):
    text = rows(pdf(ROOF, picture(KETTLE)))[0][2]
    assert text.startswith(f"{ROOF}\f{KETTLE}")
    monkeypatch.delattr(ocr, "_recognise")
    assert rows("a.pdf")[0][2] == text
    assert [b"kettle" in path.read_bytes() for path in Path("cache/ocr").iterdir()] == [False]


def test_every_page_of_a_tiff_is_read():
    picture(KETTLE).save(
        "a.tif", save_all=True, append_images=[picture(ROOF, "RGBA", (0, 0, 0, 0))]
    )
    assert rows("a.tif")[0][2] == f"{KETTLE}\f{ROOF}"


def test_a_logo_on_a_photo_is_no_document():
    photo = Image.frombytes("RGB", (60, 40), bytes(n * n % 251 for n in range(7200))).resize(
        (730, 480)
    )
    photo.paste(picture("Acme Ltd"))
    photo.save("a.jpg")
    documents, (problem,) = read("a.jpg")
    assert documents == [] and "no text" in problem


def test_columns_are_read_one_after_the_other():
    boxes = [
        (0, 0, 90, 9, "head"),
        (0, 20, 40, 29, "a"),
        (50, 20, 90, 29, "c"),
        (0, 31, 40, 40, "b"),
        (50, 31, 90, 40, "d"),
    ]
    ordered = ocr._in_reading_order([ocr._Line(*box) for box in boxes])
    assert [line.text for line in ordered] == ["head", "a", "b", "c", "d"]


def test_without_the_extra_scans_are_listed_with_the_install_command(no_extra):
    picture(KETTLE).save("a.png")
    for name in ("a.png", pdf(picture(KETTLE), picture(ROOF))):
        documents, (problem,) = read(name)
        assert documents == [] and "uv sync --extra ocr" in problem


def test_without_the_extra_the_scanned_pages_of_a_mixed_pdf_are_named(no_extra):
    (document,), (problem,) = read(pdf(ROOF, picture(KETTLE)))
    assert document.text.startswith(ROOF) and "page 2 may be scanned" in problem
    assert document.incomplete  # so it does not replace a text that OCR has read


def test_damaged_and_oversized_pictures_are_refused(monkeypatch):
    picture(KETTLE).save("a.png")
    assert "corrupt" in read(write("b.png", Path("a.png").read_bytes()[:900]))[1][0]
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 1000)
    assert "more than 1,000 pixels" in read("a.png")[1][0]

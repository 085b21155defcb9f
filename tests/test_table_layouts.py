"""Exports in the layouts of common tools load with no flags. The rows are made up."""

import csv

import pytest
from test_document_readers import read

TITLES = ["Lamp flickers at night", "Wrong colour was sent", "Cannot change my address"]
TEXTS = [
    "The desk lamp starts to flicker after an hour, even with a new bulb in it.",
    "I ordered the green rug and a red one came. Can you swap it this week?",
    "the form will not save my new street name, so parcels go to the old flat",
]
ABSTRACTS = [" ".join([text] * 6) for text in TEXTS]
PEOPLE = ["Ana Example", "Bo Sample", "Cy Van Der Test"]
MAILS = ["a@example.org", "b@example.org", "c@example.org"]
TIMES = ["2024-05-01 09:12:00", "2024-05-02 14:40:00", "2024-05-13 08:05:00"]
LINKS = [f"https://example.org/{n}" for n in (11, 12, 13)]
NUMBERS = ["48211", "48260", "48307"]
TOKENS = ["k3x9qv0a7m", "p81zzr4c2d", "b7n5tw6e0f"]
AUTHORS = ["Example A.; Sample B.; Test C.; Other D.", "Sample B.; Test C.", "Other D.; Example A."]

# Each layout: its columns, with one value for all rows or one a row; then its id, title and text.
LAYOUTS = {
    "scopus": (
        {
            "Authors": AUTHORS,
            "Author(s) ID": ["571; 572; 573; 574", "572; 573", "574; 571"],
            "Title": TITLES,
            "Year": "2021",
            "Source title": ["Journal of Lamps", "Rug Letters", "Postal Review"],
            "Cited by": ["3", "0", "12"],
            "DOI": ["10.0000/a1", "", "10.0000/c3"],
            "Link": LINKS,
            "Abstract": ABSTRACTS,
            "Author Keywords": ["lamps; light; bulbs", "rugs; dye", ""],
            "Document Type": "Article",
            "EID": [f"2-s2.0-850{n}" for n in NUMBERS],
        },
        ("EID", "Title", "Abstract"),
    ),
    "freshdesk": (
        {
            "Ticket ID": NUMBERS,
            "Subject": TITLES,
            "Description": TEXTS,
            "Status": "Open",
            "Agent": PEOPLE,
            "Created time": TIMES,
            "Contact ID": MAILS,
        },
        ("Ticket ID", "Subject", "Description"),
    ),
    "hubspot": (
        {
            "Record ID": NUMBERS,
            "Ticket name": TITLES,
            "Pipeline": "Support Pipeline",
            "Ticket status": "Waiting on us",
            "Create date": TIMES,
            "Ticket owner": PEOPLE,
            "Ticket description": TEXTS,
        },
        ("Record ID", "Ticket name", "Ticket description"),
    ),
    "airtable": (
        {"Name": TITLES, "Notes": TEXTS, "Assignee": PEOPLE, "Status": "Todo", "Attachments": ""},
        (None, "Name", "Notes"),
    ),
    "typeform": (
        {
            "#": TOKENS,
            "First, what is your name?": PEOPLE,
            "How likely are you to recommend us to a friend?": ["9", "3", "7"],
            "Which of these describes you best?": "I shop here about once a month",
            "Tell us what went wrong, in your own words.": TEXTS,
            "Start Date (UTC)": TIMES,
            "Network ID": ["a1b2c3d4e5", "f6a7b8c9d0", "e1f2a3b4c5"],
        },
        ("#", None, "Tell us what went wrong, in your own words."),
    ),
    "intercom": (
        {
            "Conversation ID": NUMBERS,
            "Conversation URL": LINKS,
            "Created at": TIMES,
            "User ID": TOKENS,
            "User name": PEOPLE,
            "Conversation rating": ["5", "", "2"],
            "First message body": TEXTS,
        },
        ("Conversation ID", None, "First message body"),
    ),
    "play store": (
        {
            "Package Name": "org.example.shop",
            "App Version Name": "4.2.1",
            "Reviewer Language": "en",
            "Review Submit Date and Time": [time.replace(" ", "T") + "Z" for time in TIMES],
            "Star Rating": ["1", "2", "2"],
            "Review Title": TITLES,
            "Review Text": TEXTS,
            "Developer Reply Text": ["Sorry to hear that, please write to our help desk.", "", ""],
            "Review Link": LINKS,
        },
        (None, "Review Title", "Review Text"),
    ),
    "youtube": (
        {
            "Comment ID": [f"Ugx{token}4AaABAg" for token in TOKENS],
            "Channel ID": "UCa1b2c3d4",
            "Comment Create Timestamp": TIMES,
            "Price": "0",
            "Parent Comment ID": "",
            "Video ID": ["dQ1", "xR2", "zT3"],
            "Comment Text": TEXTS,
        },
        ("Comment ID", None, "Comment Text"),
    ),
    "goodreads": (
        {
            "Book Id": NUMBERS,
            "Title": TITLES,
            "Author": PEOPLE,
            "ISBN": ['="0000000001"', '=""', '="0000000003"'],
            "My Rating": ["4", "0", "5"],
            "Bookshelves with positions": "to-read (#4), home (#2)",
            "My Review": [TEXTS[0], "", TEXTS[2]],
            "Private Notes": "",
        },
        ("Book Id", "Title", "My Review"),
    ),
    "salesforce": (
        {
            "Case Owner": PEOPLE,
            "Account Name": ["Example Ltd", "Sample and Sons", "Test Inc"],
            "Case Number": ["00001026", "00001027", "00001031"],
            "Case ID": [f"500{token}" for token in TOKENS],
            "Subject": TITLES,
            "Date/Time Opened": ["5/1/2024 9:12 AM", "5/2/2024 2:40 PM", "5/13/2024 8:05 AM"],
            "Description": TEXTS,
        },
        ("Case ID", "Subject", "Description"),
    ),
    "microsoft forms": (
        {
            "ID": ["1", "2", "3"],
            "Start time": TIMES,
            "Email": "anonymous",
            "Name": PEOPLE,
            "Job title": ["Head of sales", "Night nurse", "Bus driver"],
            "Anything else we should know": TEXTS,
        },
        ("ID", None, "Anything else we should know"),
    ),
    "trustpilot": (
        {
            "Review Id": TOKENS,
            "Review Created (UTC)": TIMES,
            "Review Consumer User Id": NUMBERS,
            "Review Username": PEOPLE,
            "Review Title": TITLES,
            "Review Content": TEXTS,
            "Review Stars": ["1", "2", "2"],
            "Company Response": "Thank you for telling us. We will be in touch with you today.",
        },
        ("Review Id", "Review Title", "Review Content"),
    ),
    "asana": (
        {
            "Task ID": NUMBERS,
            "Created At": TIMES,
            "Name": TITLES,
            "Section/Column": "Inbox",
            "Assignee": PEOPLE,
            "Assignee Email": MAILS,
            "Notes": TEXTS,
            "Parent task": "",
        },
        ("Task ID", "Name", "Notes"),
    ),
    "reddit": (
        {
            "": ["0", "1", "2"],
            "id": TOKENS,
            "author": ["ana_e", "bo99", "cy"],
            "title": TITLES,
            "selftext": TEXTS,
            "num_comments": ["4", "0", "19"],
            "permalink": [f"/r/shops/comments/{token}/" for token in TOKENS],
        },
        ("id", "title", "selftext"),
    ),
    "ieee xplore": (
        {
            "Document Title": TITLES,
            "Authors": AUTHORS,
            "Publication Title": ["Transactions on Lamps", "Rug Letters", "Postal Review"],
            "Abstract": ABSTRACTS,
            "ISSN": ["0000-0001", "0000-0002", "0000-0003"],
            "Document Identifier": "IEEE Journals",
        },
        (None, "Document Title", "Abstract"),
    ),
}


@pytest.mark.parametrize("tool", LAYOUTS)
def test_an_export_loads_with_no_flags(tool):
    layout, (id, title, text) = LAYOUTS[tool]
    columns = {name: [v] * 3 if isinstance(v, str) else v for name, v in layout.items()}
    with open("export.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    documents, problems = read("export.csv")
    assert problems == []
    assert [d.text for d in documents] == columns[text]
    assert [d.title for d in documents] == columns.get(title, [""] * 3)
    assert [d.naming == "column" and d.id for d in documents] == columns.get(id, [False] * 3)

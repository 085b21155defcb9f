"""The most that graphcat accepts. Input past a limit is refused, never cut short."""

DOCUMENT_CHARACTERS = 20_000_000
FILE_BYTES = 2_000_000_000  # a table or mailbox, which is streamed; counted unpacked
WHOLE_FILE_BYTES = 300_000_000  # a PDF, Word, Excel or mail file; counted unpacked
TEXT_BYTES = 100_000_000  # text that is decoded at once: a whole file, or one line of a table
SHEET_CELLS = 50_000_000
COLUMNS = 2_000
ID_BYTES = 2_000  # Neo4j's index keys end at about 8 kB
NESTING = 50
CATEGORIES = 100_000
NAME_CHARACTERS = 500

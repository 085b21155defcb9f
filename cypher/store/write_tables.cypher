UNWIND $rows AS row
MERGE (t:SourceTable {gc_key: row.gc_key}) SET t += row

UNWIND $rows AS row
MERGE (r:BlankRow {gc_key: row.gc_key}) SET r += row

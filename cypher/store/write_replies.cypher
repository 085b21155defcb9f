UNWIND $rows AS row
MERGE (a:SourceAnswer {key: row.key}) SET a.value = row.value, a.source = $source

// Dates travel as text, with their type, because Python holds only the years 1 to 9999.
MATCH (a)-[e]->(b)
RETURN elementId(e) AS id, type(e) AS type, elementId(a) AS start, elementId(b) AS end,
       [key IN keys(e) |
         CASE
           WHEN NOT valueType(e[key]) CONTAINS 'DATE' THEN [key, e[key], null]
           WHEN e[key] IS :: LIST<ANY> THEN [key, [v IN e[key] | toString(v)], valueType(e[key])]
           ELSE [key, toString(e[key]), valueType(e[key])]
         END] AS properties

// Dates travel as text, with their type, because Python holds only the years 1 to 9999.
MATCH (e)
RETURN elementId(e) AS id, labels(e) AS labels,
       [key IN keys(e) |
         CASE
           WHEN NOT valueType(e[key]) CONTAINS 'DATE' THEN [key, e[key], null]
           WHEN e[key] IS :: LIST<ANY> THEN [key, [v IN e[key] | toString(v)], valueType(e[key])]
           ELSE [key, toString(e[key]), valueType(e[key])]
         END] AS properties

SHOW INDEXES YIELD name, type, labelsOrTypes, properties, state, owningConstraint
RETURN name, type, labelsOrTypes AS on, properties, state, owningConstraint IS NOT NULL AS constrains

SHOW CONSTRAINTS YIELD name, labelsOrTypes RETURN name, labelsOrTypes AS on

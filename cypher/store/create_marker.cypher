MERGE (:Graphcat {format: $format})

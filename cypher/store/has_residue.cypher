RETURN EXISTS { (:Graphcat {residue: true}) } AS residue

RETURN EXISTS { (:Document) } AS found

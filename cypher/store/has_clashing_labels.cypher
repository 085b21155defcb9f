RETURN EXISTS { (:Document) } OR EXISTS { (:Category) } OR EXISTS { (:Keyword) } AS found

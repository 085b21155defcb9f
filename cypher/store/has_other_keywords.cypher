// One that a user added to outlasts its workspace, and the next takes it over.
RETURN EXISTS { MATCH (k:Keyword) WHERE k.gc_key IS NULL } AS found

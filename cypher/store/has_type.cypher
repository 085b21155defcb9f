RETURN EXISTS { ()-[:TAGGED]->() } AS found

{"definitions": {},}

"""`fourmc reproduce`: the experiments of both papers, and one report of our figures beside theirs."""

"""Mixed-integer programs, on the SCIP that OR-Tools bundles."""

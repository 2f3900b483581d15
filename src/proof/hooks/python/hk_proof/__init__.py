"""Reports each test of pytest and unittest, from inside the process that runs them."""

"""One module for each question that a designer asks. Each has a public function of its own name."""

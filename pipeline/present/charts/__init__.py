"""Charts. `build` says what is in one, `painter` has it drawn, and only `drawing/` imports matplotlib."""

"""What the fuzzer checks and looks for."""

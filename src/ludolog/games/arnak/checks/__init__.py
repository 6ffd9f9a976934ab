"""What the fuzzer checks, and what it tries to reach."""

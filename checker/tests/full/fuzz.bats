#!/usr/bin/env bats

load ../helpers

@test "make fuzz runs both fuzzers, which find nothing in a short run" {
    run -0 make -s -C "$REPO_ROOT" fuzz FUZZ_SECONDS=20
    says "baseline: Done"
    says "dwarf: Done"
}

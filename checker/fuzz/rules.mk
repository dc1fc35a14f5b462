# libFuzzer on the baseline parser and the DWARF reader.

FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(CHECKER_BUILD)/fuzz

.PHONY: fuzz

$(CHECKER_BUILD)/fuzzers/%: checker/fuzz/%.c checker/fuzz/exercise.h $(CHECKER_LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CHECKER_CPPFLAGS) $(CHECKER_WARNINGS) $(CFLAGS) -fsanitize=fuzzer -o $@ \
		$< $(CHECKER_LIBRARY_OBJECTS) $(CHECKER_LIBS)

fuzz: $(CHECKER_BUILD)/abigate ## Fuzz the baseline parser and the DWARF reader for FUZZ_SECONDS=300
	@ci/setup test
	@$(CHECKER_MAKE) CC=clang CHECKER_BUILD=$(FUZZ_BUILD) CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' \
		$(FUZZ_BUILD)/fuzzers/baseline $(FUZZ_BUILD)/fuzzers/dwarf
	@checker/fuzz/run $(FUZZ_BUILD)/fuzzers $< -max_total_time=$(FUZZ_SECONDS)

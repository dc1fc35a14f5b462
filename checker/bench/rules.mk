.PHONY: checker-bench

checker-bench: $(CHECKER_BUILD)/abigate
	@checker/bench/peers $<
	@checker/bench/scaling $<

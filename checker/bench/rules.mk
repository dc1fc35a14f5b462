.PHONY: checker-bench

checker-bench: $(CHECKER_BUILD)/abigate
	@checker/bench/peers $<
	@checker/bench/scaling $<
	@checker/bench/scan $< /usr/bin /usr/sbin /usr/lib/$$(gcc -print-multiarch)

.PHONY: upgrades

upgrades: $(CHECKER_BUILD)/abigate ## Compare real Debian upgrades, beside abidiff and ABICC: [ONLY='lz4 zlib']
	@ci/setup full bench
	@checker/upgrades/run $< $(CHECKER_BUILD)/upgrades $(ONLY)

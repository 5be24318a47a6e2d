# make bench  runs tally and perf in turn on the same work, and prints spec/benchmarks.md's tables.
#             PARTS='sizes converters' runs some. It needs a quiet machine, and 3 GB in TMPDIR.

$(BUILD)/tests/bench/floor: $(BUILD)/obj/tests/bench/floor.o $(call layers,)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ -lz $(LDLIBS)

# So that a change which breaks it is noticed.
test-programs: $(BUILD)/tests/bench/floor

.PHONY: bench
bench:
	@$(PACKAGES) install converters recorder oracles bench
	+@$(QUIET_MAKE) all $(WORKLOADS) $(BUILD)/tests/bench/floor
	@TALLY_BUILD=$(abspath $(BUILD)) python3 -B tests/bench $(PARTS)

# tests/unit/NAME.c is a test program; tests/lib/*.c is linked into each. tests/helpers/NAME.c is
# a program that tests run. tests/cli/*.t run the commands.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/helpers/*.c))
WORKLOADS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/workloads/*.c))
TESTS ?= $(UNIT_TESTS) $(sort $(wildcard tests/cli/*.t))

$(BUILD)/obj/tests/%.o: TOOL_FLAGS += -Itests
$(BUILD)/obj/tests.a: $(call objects,tests/lib)

$(UNIT_TESTS) $(TEST_HELPERS): $(BUILD)/%: $(BUILD)/obj/%.o \
		$(call layers,tests live import ingest abi symbols analysis cli)
	@mkdir -p $(@D)
	$(LINK) $(TEST_LDFLAGS) -o $@ $^ $(ALL_LIBS) $(LDLIBS)

# Workloads have known answers, so they are built the same way whatever flags the tools get.
WORKLOAD_FLAGS := -O1 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls
$(WORKLOADS): $(BUILD)/%: %.c $(wildcard tests/workloads/*.h)
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) $(WORKLOAD_FLAGS) $(WORKLOAD_LDFLAGS) -pthread -o $@ $<

.PHONY: test test-programs check test-install
test-programs: all $(UNIT_TESTS) $(TEST_HELPERS) $(WORKLOADS)

# The suite, without installing anything first.
check: test-programs
	TALLY_BUILD=$(abspath $(BUILD)) TALLY_SANITIZED=$(SANITIZE) \
		prove -Itests/lib $(PROVE_FLAGS) $(TESTS)

# Without the oracles, the tests that compare with them are skipped.
test:
	@$(PACKAGES) install converters recorder suite
	@$(PACKAGES) install oracles || true
	@echo 'Building...'
	+@$(QUIET_MAKE) check

# Apart from the suite, since it builds everything twice more.
test-install:
	prove -Itests/lib $(PROVE_FLAGS) tests/install

$(BUILD)/tests/unit/faults: TEST_LDFLAGS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
$(BUILD)/tests/unit/unwind_steps: TEST_LDFLAGS := -Wl,-z,lazy

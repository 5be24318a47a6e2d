# make test-portability  builds the library and the converters for a big-endian and for a 32-bit
#                        machine, and checks under qemu-user that they do as they do here.
#                        test-s390x and test-armhf each do one.

FOREIGN_TESTS := test-s390x test-armhf
test-s390x: TRIPLET := s390x-linux-gnu
test-s390x: EMULATOR := qemu-s390x
test-armhf: TRIPLET := arm-linux-gnueabihf
test-armhf: EMULATOR := qemu-arm

# The library's tests, linked without the recorder's layers, which would double the build.
PORTABLE_TESTS := $(addprefix $(BUILD)/tests/portability/,containers round_trip library_contract)
$(PORTABLE_TESTS): $(BUILD)/tests/portability/%: $(BUILD)/obj/tests/unit/%.o $(call layers,tests)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CONVERTER_LIBS) $(LDLIBS)

.PHONY: test-portability portable-programs $(FOREIGN_TESTS)
test-portability: $(FOREIGN_TESTS)
portable-programs: $(call programs,$(CONVERTERS)) $(PORTABLE_TESTS)

$(FOREIGN_TESTS): test-%: converters
	@for program in $(EMULATOR) $(TRIPLET)-gcc; do \
		command -v $$program >/dev/null || { echo "$$program is missing; run: sudo apt-get install" \
			"qemu-user gcc-$(TRIPLET)" >&2; exit 1; }; \
	done
	$(call fetch_sysroot,$*)
	$(MAKE) $(call cross_settings,$*,$(TRIPLET)) CFLAGS=-O2 portable-programs
	TALLY_BUILD=$(abspath $(BUILD)) prove -Itests/lib $(PROVE_FLAGS) tests/portability/foreign.t \
		:: $* $(EMULATOR) $(call sysroot,$*)

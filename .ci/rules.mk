# make lint runs every linter on every file that it understands, or only on FILES.

FILES ?= $(shell find .ci libfmt tools spec tests -type f -not -path '*/__pycache__/*' | sort)
SHELL_SCRIPTS = $(shell grep -IlE '^.!/.*sh$$' $(FILES))

# A node that is not Debian's own does not look there.
DEBIAN_MODULES = NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs

# Runs a command on some files, unless there are none.
on = $(if $(strip $(2)),$(1) $(2))

.PHONY: lint lint-quick
lint: lint-quick all
	+@$(call on,$(QUIET_MAKE) --keep-going,$(addprefix tidy/,$(filter %.c,$(FILES))))

lint-quick:
	$(call on,clang-format --dry-run --Werror,$(filter %.c %.h %.cc,$(FILES)))
	$(call on,shellcheck,$(SHELL_SCRIPTS))
	$(call on,perlcritic --quiet,$(filter %.t %.pm %.pl,$(FILES)))
	$(call on,flake8 --max-line-length 100,$(filter %.py,$(FILES)))
	$(call on,mypy --strict --cache-dir $(BUILD)/mypy,$(filter spec/%.py,$(FILES)))
	$(call on,$(DEBIAN_MODULES) eslint --no-ignore --format unix,$(filter %.js,$(FILES)))
	$(call on,$(DEBIAN_MODULES) node .ci/lint-css.js,$(filter %.css,$(FILES)))
	$(call on,tidy -quiet -errors,$(filter %.html,$(FILES)))

# Standard error holds only a count of the warnings hidden in system headers.
tidy/%:
	clang-tidy --quiet $* -- $(TOOL_FLAGS) -Itests 2>/dev/null

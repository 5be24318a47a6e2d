# The files in page/ become C arrays. The scripts share one scope, and main.js runs last.

PAGE := tools/cmd/html/page
PAGE_SCRIPTS := $(filter-out %/main.js,$(sort $(wildcard $(PAGE)/*.js))) $(PAGE)/main.js
c_array = echo 'const unsigned char $(1)[] = {' && \
	od -An -v -tu1 $(2) | sed 's/[0-9][0-9]*/&,/g' && echo '0};'

$(BUILD)/generated/page.c: $(PAGE)/page.html $(PAGE)/style.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@{ $(call c_array,PAGE_TEMPLATE,$(PAGE)/page.html) && \
	   $(call c_array,PAGE_STYLE,$(PAGE)/style.css) && \
	   $(call c_array,PAGE_SCRIPT,$(PAGE_SCRIPTS)); } > $@

$(BUILD)/obj/page.o: $(BUILD)/generated/page.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/bin/tally-html: $(BUILD)/obj/page.o $(BUILD)/obj/tools/cmd/compare/read.o

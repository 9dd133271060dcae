# Targets are found by name, so that adding one needs no line here.
fuzz_sources = $(wildcard $(srcdir)/fuzz/*_fuzz.c)
fuzz_programs = $(fuzz_sources:$(srcdir)/%.c=%)

CLEANFILES += $(fuzz_programs)

if HAVE_CMOCKA
check_LTLIBRARIES += libweftreplay.la
check_DATA = $(fuzz_programs)
TESTS += fuzz/replay_corpora
endif
libweftreplay_la_SOURCES = fuzz/replay.c

fuzz/%_fuzz: fuzz/%_fuzz.c libweftreplay.la libweftsupport.la libweftcore.la
	$(AM_V_CC)$(COMPILE) -c -o $@.o $<
	$(AM_V_at)$(LINK) $@.o libweftreplay.la $(LDADD) $(LIBS)

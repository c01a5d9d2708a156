CFLAGS = -O1 -Wall -Wextra -Werror -MMD

series: series.o libterms.a

libterms.a: terms.o
	$(AR) rcs $@ $^

-include *.d

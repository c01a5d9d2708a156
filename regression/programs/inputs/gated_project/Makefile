CFLAGS = -O1 -MD
FFLAGS = -O1 -MD

all: heat cool

heat: heat.o rod.o

cool: cool.o
	$(FC) $^ -o $@

%.o: %.F90
	$(FC) $(FFLAGS) -c $<

check: heat.gate cool.gate

%.gate: %
	dvm cmph --json $*.json ./$* 3

-include *.d

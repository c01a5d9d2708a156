FFLAGS = -O1

series: series.o liblaws.a
	$(FC) -o $@ series.o -L. -llaws

liblaws.a: kinds.o terms.o weights.o square.o
	$(AR) rc $@ $^

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

terms.o weights.o: kinds.o
series.o: terms.o weights.o

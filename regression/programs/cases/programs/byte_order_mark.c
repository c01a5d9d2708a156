// A byte-order mark, CRLF line ends, Cyrillic in UTF-8, and no final line end.
#include <stdio.h>

static int длина[10];

int main(void)
{
	/* область */ #pragma dvm region out(длина) // запись
	{
#pragma	dvm	parallel(1)
		for (int i = 0; i < 10; i++) /* «ячейка» */ длина[i] = i * (int)sizeof "ёж" + __LINE__;
	}
#pragma dvm get_actual(длина)
	for (int i = 0; i < 10; i++)
		printf("длина %d\n", длина[i]);
	return 0;
}
C     The first element of each part is computed from a shadow that
C     nothing has renewed.
C ranks: 2 3
      PROGRAM RECUR
      DIMENSION X(12)
CDVM$ DISTRIBUTE X(BLOCK)
      X(1) = ONE(N)
      DO 10 I = 2, 12
C expect: missing-remote-access X
         IF (I .LT. 12) X(I) = X(I-1) + I
   10 CONTINUE
      DO 20 I = 1, 11
   20 X(I) = HALF(X(I))
      S = 0
CDVM$ REGION
CDVM$ PARALLEL (I) ON X(I), REDUCTION(SUM(S))
      DO 30 I = 1, 11
   30 S = S + X(I)
CDVM$ END REGION
      PRINT *, S
      END

      FUNCTION ONE(N)
      N = 1
      ONE = 1
      END

      FUNCTION HALF(X)
      HALF = X / 2
      END

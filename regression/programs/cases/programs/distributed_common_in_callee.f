C     A function that a loop calls declares the distributed array anew.
C     Labels stand on assignments, one of which a jump leads to, and a
C     constant ends like a name.
C ranks: 1 2x2
      PROGRAM CALLEE
      DOUBLE PRECISION A(0:10,7), D0(0:10,7), S, AT
      COMMON /FIELD/ A
CDVM$ DISTRIBUTE A(BLOCK,BLOCK)
CDVM$ ALIGN D0(I,J) WITH A(I,J)
      DO 10 J = 1, 7
      DO 10 I = 0, 10
   10 A(I,J) = I + 10*J
      S = 0.D0
CDVM$ REGION
CDVM$ PARALLEL (J,I) ON D0(I,J), REDUCTION(SUM(S))
      DO 20 J = 1, 7
      DO 20 I = 0, 10
      D0(I,J) = 2.D0*AT(I,J)
   20 S = S + D0(I,J)*I
CDVM$ END REGION
      K = 0
CDVM$ REMOTE_ACCESS (D0(K,7))
   30 S = S + D0(K,7)
      K = K + 2
      IF (K .LE. 10) GO TO 30
      PRINT *, S
      END

      DOUBLE PRECISION FUNCTION AT(I, J)
      DOUBLE PRECISION A(0:10,7)
      COMMON /FIELD/ A
CDVM$ DISTRIBUTE A(BLOCK,BLOCK)
      AT = A(I,J)
      END

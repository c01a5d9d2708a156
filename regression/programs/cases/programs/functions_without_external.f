C Only parallel loops call these functions, which have a type and no
C EXTERNAL or INTRINSIC statement. MAX is a variable here.
C tolerance: 1e-10
      PROGRAM TYPED
      IMPLICIT NONE
      INTEGER N, I, K, TERMS
      PARAMETER (N = 30)
      REAL*8 A(N), B(N), WAVE, DABS, DSQRT, MAX
      LOGICAL MARKED
      MAX = 0
CDVM$ REGION
CDVM$ PARALLEL (I), PRIVATE(K)
      DO 20 I = 1, N
        A(I) = DSQRT(DABS(WAVE(I)))
        DO 10 K = 1, TERMS(I)
          IF (MARKED(K, ')')) A(I) = A(I) + K
   10   CONTINUE
   20 CONTINUE
CDVM$ PARALLEL (I), REDUCTION(MAX(MAX))
      DO 30 I = 1, N
        B(I) = 2 * A(I)
        IF (A(I) .GT. MAX) MAX = A(I)
   30 CONTINUE
CDVM$ END REGION
CDVM$ GET_ACTUAL (B)
      PRINT '(2ES21.13)', SUM(B), MAX
      END

      REAL*8 FUNCTION WAVE(I)
      WAVE = MOD(I * I, 11) - 5
      END

      INTEGER FUNCTION TERMS(I)
      TERMS = MOD(I, 5)
      END

      LOGICAL FUNCTION MARKED(K, SIGN)
      CHARACTER SIGN
      MARKED = MOD(K + ICHAR(SIGN), 2) .EQ. 0
      END

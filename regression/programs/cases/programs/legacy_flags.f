C flags: -finit-local-zero -fno-sign-zero
C     The program leans on both flags.
      PROGRAM LEGACY
      DIMENSION R(4), Z(4)
      DATA Z /4*0./
CDVM$ REGION
CDVM$ PARALLEL (I)
      DO 10 I = 1, 4
   10 R(I) = TOTAL(I) + SIGN(100., -Z(I))
CDVM$ END REGION
CDVM$ GET_ACTUAL (R)
      PRINT *, R
      END

      FUNCTION TOTAL(N)
      LOGICAL SEEN
      DIMENSION W(2)
      DO 10 K = 1, N
         IF (SEEN) M = M + K
         SEEN = .TRUE.
   10 W(2) = W(2) + K
      TOTAL = M + W(1) + W(2)
      END

C Called procedures take data from COMMON blocks that the region's
C own unit does not declare, or declares with other names.
C tolerance: 1e-10
      PROGRAM GAS
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 40)
      COMMON /STATE/ RHO(N), ENERGY(N)
      DIMENSION P(N)
      DO 30 ISTEP = 1, 3
        CALL TUNE(ISTEP)
        DO 10 I = 1, N
          RHO(I) = 1 + MOD(I * ISTEP, 7)
   10   CONTINUE
CDVM$ ACTUAL (RHO)
CDVM$ REGION
CDVM$ PARALLEL (I)
        DO 20 I = 1, N
          CALL HEAT(I)
          P(I) = PRES(I)
   20   CONTINUE
CDVM$ END REGION
CDVM$ GET_ACTUAL (P, ENERGY)
        PRINT '(2ES21.13)', SUM(P), SUM(ENERGY)
   30 CONTINUE
      END

      SUBROUTINE TUNE(ISTEP)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /GASLAW/ NTERMS, G, COEFF(0:2)
      NTERMS = ISTEP - 1
      G = 1.3D0 + ISTEP / 1D1
      DO 10 K = 0, 2
        COEFF(K) = ISTEP + K
   10 CONTINUE
CDVM$ ACTUAL (COEFF)
      END

      SUBROUTINE HEAT(I)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /GASLAW/ LAST, GAMMA, C(0:2)
      COMMON /STATE/ FIELDS(40, 2)
      FIELDS(I,2) = 0
      DO 10 K = 0, LAST
        FIELDS(I,2) = FIELDS(I,2) + C(K) * FIELDS(I,1)**K
   10 CONTINUE
      END

      FUNCTION PRES(I)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /GASLAW/ NTERMS, G, COEFF(0:2)
      COMMON /STATE/ D(40), E(40)
      PRES = (G - 1) * D(I) * E(I)
      END

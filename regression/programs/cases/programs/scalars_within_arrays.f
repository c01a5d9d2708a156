C     Scalars need no data directives, even where COMMON or EQUIVALENCE
C     makes them elements of an array.
      PROGRAM WITHIN
      COMMON /F/ A(10), DT
      DIMENSION P(4)
      EQUIVALENCE (P(4), SHIFT)
      CALL CLEAR
      DO 1 IT = 1, 3
CDVM$ REGION
      P = 7
CDVM$ END REGION
      DT = IT
      SHIFT = SHIFT + IT
CDVM$ REGION
CDVM$ PARALLEL (I)
      DO 2 I = 1, 10
    2 A(I) = A(I) + DT + SHIFT
CDVM$ END REGION
    1 CONTINUE
CDVM$ GET_ACTUAL
      PRINT *, A(1), DT, P
      END

      SUBROUTINE CLEAR
      COMMON /F/ W(11)
CDVM$ REGION
CDVM$ PARALLEL (I)
      DO 3 I = 1, 11
    3 W(I) = 0
CDVM$ END REGION
      END

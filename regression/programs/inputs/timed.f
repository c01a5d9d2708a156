C     Intervals and loops that are left in every way.
      PROGRAM TIMED
      INTEGER I, J, STEP, TOTAL, A(100), FIND
      TOTAL = 0
      DO 10 STEP = 1, 9
CDVM$ INTERVAL 3
CDVM$ REGION
CDVM$ INTERVAL 4
CDVM$ PARALLEL (I), REDUCTION(SUM(TOTAL))
      DO I = 1, 100
        A(I) = I * STEP
        TOTAL = TOTAL + A(I)
      END DO
CDVM$ END INTERVAL
      A(1) = 0
CDVM$ END REGION
      IF (STEP .EQ. 2) GO TO 10
      IF (STEP .EQ. 6) GO TO 20
CDVM$ END INTERVAL
   10 CONTINUE
   20 DO 30 I = 1, 3
      DO 30 J = 1, 3
   30 TOTAL = TOTAL + FIND(I + J)
CDVM$ INTERVAL 5
      PRINT *, TOTAL
CDVM$ END INTERVAL
      END

      INTEGER FUNCTION FIND(N)
      INTEGER N, K
      DO K = 1, 100
        FIND = K
        IF (K * K .GT. N) RETURN
      END DO
      END

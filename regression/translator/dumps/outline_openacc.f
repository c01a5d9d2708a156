! The outline of fixed form, with COMMON, labels, a statement function and OpenACC's directives.
! flags: -fopenacc
      SUBROUTINE STEP(U, M, F, *)
      PARAMETER (N = 10)
      DOUBLE PRECISION U, V
      REAL*4 W(N), X(2)
      DIMENSION U(0:N, M)
      COMMON /FIELD/ K, V(N, 2) /SUMS/ W
      EQUIVALENCE (W, X)
      EXTERNAL F
!$ACC DECLARE CREATE(/SUMS/)
      AT(I) = W(I) + 1.E0
      DO 10 J = 1, M
      DO 10 I = 0, N - 1
      IF (1.EQ.J) GO TO 10
   10 U(I, J) = AT(I) + F(V(1, 2))
!$ACC DATA COPY(U(:, 1:M))
!$ACC PARALLEL LOOP
      DO I = 1, N
        U(I, 1) = 0
      END DO
!$ACC END PARALLEL LOOP
!$ACC UPDATE SELF(U(N, 1)) IF(M .GT. 1)
!$ACC END DATA
      CALL MPI_SEND(U(1, M), N - 2, 5HA,B+C, *30)
      GO TO (20, 30), K
   20 IF (K - 1) 30, 40, 30
   30 RETURN 1
   40 END
      SUBROUTINE OTHERS(U)
      DIMENSION U(*)
      DO 50 I = 1, 2
        IF (U(I) .LT. 0) GO TO 50
        U(I) = 0
   50 END DO
      ASSIGN 60 TO K
   60 END

struct Shadow { float light; };

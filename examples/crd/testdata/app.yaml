apiVersion: backup.example.com/v1
kind: BackupSchedule
metadata:
  name: nightly
  namespace: shop
spec:
  compression: zstd
  destination:
    bucket: acme-backups
    prefix: orders
  keep: "30d"
  schedule: "0 3 * * *"
  selector:
    app: orders

apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backupschedules.backup.example.com
spec:
  group: backup.example.com
  scope: Namespaced
  names: {kind: BackupSchedule, plural: backupschedules}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          description: A BackupSchedule copies volumes to a bucket at set times.
          required: [spec]
          properties:
            spec:
              type: object
              required: [schedule, destination]
              properties:
                schedule:
                  type: string
                  description: When to run, in cron's notation.
                compression:
                  type: string
                  enum: [none, gzip, zstd]
                  default: gzip
                keep:
                  x-kubernetes-int-or-string: true
                  description: How many backups to keep, or for how long, such as 30d.
                selector:
                  type: object
                  description: The labels of the volumes to copy.
                  additionalProperties: {type: string}
                destination:
                  type: object
                  required: [bucket]
                  properties:
                    bucket: {type: string, minLength: 3}
                    prefix: {type: string}
                  x-kubernetes-validations:
                    - rule: "!has(self.prefix) || !self.prefix.startsWith('/')"
                      message: prefix must not start with a slash
            status:
              type: object
              properties:
                lastRun: {type: string, format: date-time}

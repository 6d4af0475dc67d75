import django.db.models.deletion
import scoring.models.students
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0003_remove_student_one_student_an_id_student_email_and_more'),
        ('jobs', '0002_job_parent'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Exam',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('title', models.CharField(max_length=150)),
                ('columns', models.JSONField(default=list)),
                ('pooled', models.BooleanField(default=True)),
                ('absent', models.JSONField(default=list)),
                ('sheets_revision', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('everyone_sat', models.BooleanField(default=False)),
                ('shows_text', models.BooleanField(default=False)),
                ('shows_key', models.BooleanField(default=False)),
                ('review_until', models.DateField(null=True)),
                ('course', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exams', to='accounts.course')),
                ('job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='exam', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Fit',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('sheets_revision', models.PositiveIntegerField()),
                ('settings', models.JSONField()),
                ('students', models.PositiveIntegerField()),
                ('questions', models.PositiveIntegerField()),
                ('median', models.FloatField()),
                ('has_own_points', models.BooleanField()),
                ('on_released_curves', models.BooleanField()),
                ('misplaced', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fits', to='scoring.exam')),
            ],
        ),
        migrations.AddField(
            model_name='exam',
            name='fit',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='scoring.fit'),
        ),
        migrations.CreateModel(
            name='Analysis',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('label', models.TextField(blank=True)),
                ('question_numbers', models.JSONField()),
                ('model_data', models.JSONField()),
                ('class_report', models.JSONField()),
                ('question_reports', models.JSONField()),
                ('group_reports', models.JSONField()),
                ('fit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='analyses', to='scoring.fit')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='KeyRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('entries', models.JSONField()),
                ('change', models.TextField()),
                ('reason', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='keys', to='scoring.exam')),
            ],
            options={
                'get_latest_by': 'number',
            },
        ),
        migrations.AddField(
            model_name='fit',
            name='key',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fits', to='scoring.keyrevision'),
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('label', models.TextField()),
                ('options', models.JSONField(default=list)),
                ('text', models.TextField(blank=True)),
                ('topic', models.CharField(blank=True, max_length=100)),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='scoring.exam')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.AddField(
            model_name='keyrevision',
            name='question',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='repairs', to='scoring.question'),
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('counts', models.CharField(choices=[('sum', 'Number correct'), ('points', 'The file’s own points'), ('optimal', 'Optimal score')], max_length=16)),
                ('scale', models.JSONField()),
                ('note', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='scoring.exam')),
                ('fit', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='releases', to='scoring.fit')),
            ],
            options={
                'ordering': ['-number'],
            },
        ),
        migrations.AddField(
            model_name='exam',
            name='release',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='scoring.release'),
        ),
        migrations.CreateModel(
            name='ReviewRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField()),
                ('message', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('reply', models.TextField(blank=True)),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requests', to='scoring.question')),
                ('replied_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requests', to='accounts.student')),
            ],
        ),
        migrations.CreateModel(
            name='Roster',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('system', models.CharField(blank=True, max_length=16)),
                ('headings', models.JSONField()),
                ('grade_columns', models.JSONField()),
                ('uploaded_at', models.DateTimeField(auto_now=True)),
                ('course', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='roster', to='accounts.course')),
            ],
        ),
        migrations.CreateModel(
            name='Score',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('packed_marks', models.BinaryField()),
                ('number_correct', models.PositiveIntegerField()),
                ('shown', models.PositiveIntegerField()),
                ('score', models.FloatField()),
                ('low', models.FloatField()),
                ('high', models.FloatField()),
                ('points', models.FloatField()),
                ('possible', models.FloatField()),
                ('packed_points', models.BinaryField(null=True)),
                ('analysis', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='scoring.analysis')),
                ('fit', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='scoring.fit')),
            ],
        ),
        migrations.CreateModel(
            name='Grade',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('identifier', models.TextField()),
                ('name', models.TextField(blank=True)),
                ('value', models.FloatField()),
                ('out_of', models.FloatField()),
                ('percent', models.FloatField(null=True)),
                ('letter', models.CharField(blank=True, max_length=12)),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='grades', to='accounts.student')),
                ('release', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='grades', to='scoring.release')),
                ('score', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='grades', to='scoring.score')),
            ],
        ),
        migrations.CreateModel(
            name='Sheet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file_row', models.PositiveIntegerField()),
                ('read_identifier', models.TextField()),
                ('identifier', models.TextField()),
                ('identified', models.BooleanField()),
                ('name', models.TextField(blank=True)),
                ('left_out', models.BooleanField(default=False)),
                ('identifier_key', models.TextField()),
                ('name_key', models.TextField(blank=True)),
                ('group', models.TextField(blank=True)),
                ('choices', models.BinaryField()),
                ('states', models.BinaryField()),
                ('points', models.BinaryField(null=True)),
                ('extra_points', models.FloatField(default=0)),
                ('extra_possible', models.FloatField(default=0)),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='scoring.exam')),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='accounts.student')),
            ],
        ),
        migrations.AddField(
            model_name='score',
            name='sheet',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='scoring.sheet'),
        ),
        migrations.CreateModel(
            name='StudentLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(default=scoring.models.students.new_code, max_length=24, unique=True)),
                ('mailed_at', models.DateTimeField(null=True)),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='links', to='accounts.student')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('benefit', 'Benefit'), ('penalties', 'Penalties')], max_length=16)),
                ('result', models.JSONField(null=True)),
                ('fit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='scoring.fit')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='exam_study', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=255)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('confirmed', 'Confirmed'), ('imported', 'Imported')], default='draft', max_length=16)),
                ('decisions', models.JSONField(default=dict)),
                ('preview', models.JSONField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('needs_key', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('course', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='accounts.course')),
                ('exam', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='scoring.exam')),
                ('sender', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='uploads', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='sheet',
            name='upload',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='scoring.upload'),
        ),
        migrations.CreateModel(
            name='OriginalFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('sheet', 'answers'), ('key', 'key'), ('map', 'version map')], max_length=8)),
                ('name', models.CharField(max_length=255)),
                ('content', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='scoring.upload')),
            ],
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField(blank=True)),
                ('questions', models.JSONField()),
                ('options', models.JSONField()),
                ('exam', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='scoring.exam')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.AddField(
            model_name='sheet',
            name='read_version',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='scoring.version'),
        ),
        migrations.AddField(
            model_name='sheet',
            name='version',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='scoring.version'),
        ),
        migrations.AddField(
            model_name='score',
            name='version',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='scoring.version'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('exam', 'number'), name='one_question_a_number'),
        ),
        migrations.AddConstraint(
            model_name='keyrevision',
            constraint=models.UniqueConstraint(fields=('exam', 'number'), name='one_key_a_number'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('exam', 'number'), name='one_release_a_number'),
        ),
        migrations.AddConstraint(
            model_name='reviewrequest',
            constraint=models.UniqueConstraint(fields=('student', 'question'), name='one_request_a_question'),
        ),
        migrations.AddConstraint(
            model_name='grade',
            constraint=models.UniqueConstraint(fields=('release', 'student'), name='one_grade_a_student'),
        ),
        migrations.AddConstraint(
            model_name='study',
            constraint=models.UniqueConstraint(fields=('fit', 'kind'), name='one_study_a_kind'),
        ),
        migrations.AddConstraint(
            model_name='originalfile',
            constraint=models.UniqueConstraint(fields=('upload', 'role'), name='one_file_a_role'),
        ),
        migrations.AddConstraint(
            model_name='score',
            constraint=models.UniqueConstraint(fields=('fit', 'sheet'), name='one_score_a_sheet'),
        ),
    ]

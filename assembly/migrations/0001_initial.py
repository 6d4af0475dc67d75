import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0002_job_parent'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Form',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('items', models.JSONField()),
                ('locked', models.JSONField(default=list)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='ItemBank',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=150)),
                ('attribute_names', models.JSONField(default=list)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('readers', models.ManyToManyField(related_name='readable_banks', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Blueprint',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=150)),
                ('request', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('earlier_form', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='assembly.form')),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blueprints', to='assembly.itembank')),
            ],
        ),
        migrations.CreateModel(
            name='BankUpload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=255)),
                ('content', models.BinaryField()),
                ('imported', models.BooleanField(default=False)),
                ('sender', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bank_uploads', to=settings.AUTH_USER_MODEL)),
                ('bank', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='assembly.itembank')),
            ],
        ),
        migrations.CreateModel(
            name='LengthStudy',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('target', models.JSONField()),
                ('eps', models.FloatField()),
                ('result', models.JSONField(null=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='assembly.itembank')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='study', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('number', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=150)),
                ('request', models.JSONField()),
                ('bank_revision', models.PositiveIntegerField()),
                ('seed', models.PositiveIntegerField()),
                ('limits', models.JSONField(null=True)),
                ('stop_requested', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('searching', 'Searching'), ('found', 'Found'), ('impossible', 'Impossible'), ('not found', 'Not Found')], default='searching', max_length=16)),
                ('optimal', models.BooleanField(default=False)),
                ('diagnosis', models.JSONField(null=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('approved_at', models.DateTimeField(null=True)),
                ('frozen_bank', models.JSONField(null=True)),
                ('approved_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('blueprint', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='assembly.blueprint')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='run', to='jobs.job')),
            ],
        ),
        migrations.AddField(
            model_name='form',
            name='run',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='forms', to='assembly.run'),
        ),
        migrations.CreateModel(
            name='Chain',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('index', models.PositiveIntegerField()),
                ('forms_found', models.PositiveIntegerField(default=0)),
                ('shortest', models.PositiveIntegerField(null=True)),
                ('gap', models.FloatField(null=True)),
                ('seconds', models.FloatField(default=0)),
                ('result', models.JSONField(null=True)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chains', to='assembly.run')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('code', models.CharField(max_length=100)),
                ('a', models.FloatField()),
                ('b', models.FloatField()),
                ('c', models.FloatField()),
                ('attributes', models.JSONField(default=dict)),
                ('stem', models.TextField(blank=True)),
                ('options', models.JSONField(default=list)),
                ('key', models.TextField(blank=True)),
                ('passage_text', models.TextField(blank=True)),
                ('retired', models.BooleanField(default=False)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='assembly.itembank')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('bank', 'code'), name='one_item_a_code'), models.UniqueConstraint(fields=('bank', 'position'), name='one_item_a_position')],
            },
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('blueprint', 'number'), name='one_run_a_number'),
        ),
        migrations.AddConstraint(
            model_name='form',
            constraint=models.UniqueConstraint(fields=('run', 'number'), name='one_form_a_number'),
        ),
        migrations.AddConstraint(
            model_name='chain',
            constraint=models.UniqueConstraint(fields=('run', 'index'), name='one_chain_an_index'),
        ),
    ]

"""One invented class, as each gradebook exports it."""

EXPORTS = {
    "canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,Midterm (4512),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,12,(read only)
"Núñez, Inés",41007,0012345,inunez,SCI 101,7.25,60
"Lee, Ann",41008,0067890,alee,SCI 101,,
"Student, Test",41999,,9f8a7c,SCI 101,,
""",
    "moodle": """\
First name,Last name,ID number,Institution,Email address,Quiz: Midterm (Real),Course total (Real)
Inés,Núñez,0012345,,ines@example.edu,7.25,60
Ann,Lee,0067890,,ann@example.edu,-,-
""",
    "blackboard": """\
Last Name,First Name,Username,Student ID,Total [Total Pts: up to 12 Score] |11,\
Midterm [Total Pts: 12 Score] |660463
Núñez,Inés,inunez,0012345,7.25,7.25
Lee,Ann,alee,0067890,,
Roe_PreviewUser,Jo,jroe_previewuser,,,
""",
    "brightspace": """\
OrgDefinedId,Username,Last Name,First Name,Midterm Points Grade <Numeric MaxPoints:12>,\
End-of-Line Indicator
#0012345,#inunez,Núñez,Inés,7.25,#
#0067890,#alee,Lee,Ann,,#
""",
}
